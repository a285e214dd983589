# Modrzejewski (2020), table 4.4: source factors and inline tags, English to Chinese, on WMT19.
#
# It departs from the thesis as thesis-en-de does, and also:
# - One joint vocabulary of 64,000 pieces, where it had 32,000 for each language.
# - spaCy marks the Chinese reference, where it used Stanford NER. Add --second-ner stanza for that.
pair: en-zh
train: ["mtdata:OPUS-unpc-v1.0-eng-zho", "mtdata:Statmt-news_commentary-14-eng-zho"]
max_pairs: 2128234 # the last ones: all of News Commentary, and the end of the UN corpus
dev: mtdata:Statmt-newstest_enzh-2018-eng-zho
test: {newstest2019: "mtdata:Statmt-newstest_enzh-2019-eng-zho"}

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
subwords: 64000
max_pieces: 100
updates: 200000
training: {batch_tokens: 4096, inner_dropout: 0.1, validate_every: 4000, patience: 32}
