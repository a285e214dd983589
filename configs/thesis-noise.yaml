# Modrzejewski (2020), 6.6: model 3 trained on spoilt annotation. NA leaves entities unmarked, and IL
# gives them a wrong type. It departs from the thesis as thesis-en-de does.
#
# With the same --out as thesis-en-de, the baseline and model 3 are not trained again.
pair: en-de
train: ["mtdata:Statmt-europarl-9-deu-eng", "mtdata:Statmt-news_commentary-14-deu-eng"]
dev: mtdata:Statmt-newstest_ende-2018-eng-deu
test: {newstest2019: "mtdata:Statmt-newstest_ende-2019-eng-deu"}

systems:
  model3: {method: factors}
  NA20: {method: factors, noise: {unmarked: 0.2}}
  IL20: {method: factors, noise: {mislabelled: 0.2}}
  IL40: {method: factors, noise: {mislabelled: 0.4}}
  NA10+IL10: {method: factors, noise: {unmarked: 0.1, mislabelled: 0.1}}

engine: sockeye
size: base
seeds: [13]
subwords: 32000
max_pieces: 100
updates: 200000
training: {batch_tokens: 4096, inner_dropout: 0.1, validate_every: 4000, patience: 32}
