# A minute or two on two cores, on a generated corpus. It shows how neint works, not which method is
# best: generated text is no evidence about real text.
pair: zh-en
demo:
  pairs: 8000
  test_lines: 400
size: tiny
updates: 300
subwords: 2000
training:
  width: 128
  feed_forward: 256
  heads: 4
  batch_tokens: 768
