# Modrzejewski (2020), table 4.4: source factors and inline tags, English to German, on WMT19.
#
# It departs from the thesis in these ways:
# - Sockeye 3 on torch. --engine sockeye-mxnet is the thesis's stack, on a CPU only.
# - Lossless SentencePiece BPE and sacreBLEU, where it tokenised and used subword-nmt and Moses.
# - The learning rate falls linearly over 200,000 updates, where it fell on plateaus with no limit.
# - spaCy's 3.8 pipelines. ne_match is on the whole test set, with random300 beside it.
pair: en-de
train: ["mtdata:Statmt-europarl-9-deu-eng", "mtdata:Statmt-news_commentary-14-deu-eng"]
dev: mtdata:Statmt-newstest_ende-2018-eng-deu
test: {newstest2019: "mtdata:Statmt-newstest_ende-2019-eng-deu"}

systems:
  model1: {method: factors, classes: fine, combine: sum, iob: false}
  model2: {method: factors, classes: fine, combine: concat, iob: true}
  model3: {method: factors, classes: fine, combine: sum, iob: true}
  model4: {method: factors, classes: coarse, combine: concat, iob: true}
  model5: {method: factors, classes: coarse, combine: sum, iob: true}
  model6: {method: inline}

engine: sockeye
size: base
seeds: [13]
subwords: 32000
max_pieces: 100
updates: 200000
training: {batch_tokens: 4096, inner_dropout: 0.1, validate_every: 4000, patience: 32}
