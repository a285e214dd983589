# Yan et al. (2018), tables 5 and 7: tag-replace on all types and on people only, with both bounds.
#
# It departs from the paper in these ways:
# - One joint vocabulary of 65,000 pieces, where it had 30,000 Chinese and 35,000 English.
# - fast_align's word links, where it had a Moses phrase table. spaCy tags both sides.
# - The oracle is found by aligning each test set, where it was made by hand on the dev set.
# - The learning rate is neint's for this size, and the name model also learns from the lexicon.
needs: >-
  Yan et al.'s corpora are licensed, so supply them: the CWMT Chinese-English corpus as
  --train ZH EN, NIST 03 as --dev ZH EN, each of NIST 04, 05 and 06 as --test ZH REF1 REF2 REF3 REF4,
  and the names of LDC2005T34 as --names FILE. Any other Chinese-English data will do too.
pair: zh-en

systems:
  tagreplace: {}
  tagreplace-per: {method: tagreplace, types: [PER]}
pairing: joined

ne_engine: opennmt
size: base
subwords: 65000
updates: 200000
training: {batch_tokens: 4096, dropout: 0.3}
name_model: {units: char, plain: true, training: {batch_tokens: 4096, dropout: 0.3}}
