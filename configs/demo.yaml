# A few minutes on two cores, on a generated corpus. It shows how neint works, not which method is
# best: generated text is no evidence about real text.
pair: zh-en
demo:
  pairs: 12000
  test_lines: 400
size: tiny
updates: 800
subwords: 2000
training:
  width: 128
  feed_forward: 384
  heads: 4
  batch_tokens: 1024
name_model:
  training:
    updates: 600
    batch_tokens: 1024
