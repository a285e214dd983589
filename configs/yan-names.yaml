# Yan et al. (2018), table 2: five name models, and no sentence model.
#
# It departs from the paper in these ways:
# - c2sub has about 4,000 subwords, where it had 35,000.
# - The paper gives no number of updates for these models. They get 30 epochs, at most 100,000.
needs: >-
  Yan et al.'s names are licensed, so supply LDC2005T34, or any Chinese-English name list with types,
  as --train FILE. Without --dev FILE and --test FILE, up to 1,000 names each are split off it.
pair: zh-en

name_models:
  c2c: {units: char}
  c2sub: {units: subword}
  c2c-PER: {types: [PER]}
  c2c-LOC: {types: [LOC]}
  c2c-ORG: {types: [ORG]}

ne_engine: opennmt
size: base
name_model: {plain: true, training: {batch_tokens: 4096, dropout: 0.3}}
