site_name: gardenpath
site_description: A fast constituency parser that reads left to right
site_dir: build/site
use_directory_urls: false  # so that the pages also open from a folder, without a server

theme:
  name: material
  font: false  # the theme would fetch its fonts from the network
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

# `mkdocs build --strict` fails on each of these warnings.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - Work in a browser: page.md
      - Parse a corpus: corpus.md
      - Run in a container: containers.md
      - Make a concordance: concordance.md
      - Find who did what to whom: who-did-what.md
      - Compare essays: essays.md
      - Measure a garden-path effect: garden-paths.md
      - Predict reading times: reading-times.md
      - Make regressors for EEG: listening.md
      - Keep the phrases that you know: spans.md
      - Use spaCy or NLTK: integrations.md
      - Replace a CoreNLP server: server.md
      - Parse another language: languages.md
      - Train a model: training.md
      - Train on TIGER or the Chinese Treebank: own-treebank.md
      - Adapt a model to your text: distil.md
  - Reference:
      - Input:
          - Files and formats: input.md
          - Documents: documents.md
          - Sheets and tables: sheets.md
          - Treebanks: treebanks.md
          - Sentences and tokens: text.md
          - Cutting other languages: cutting.md
      - Parsing:
          - The parse command: parsing.md
          - Models: models.md
          - Pretrained encoders: encoders.md
          - Function tags: function-tags.md
          - Dependencies and lemmas: dependencies.md
          - Scoring: scoring.md
      - Questions to a corpus:
          - Searching trees: search.md
          - Syntactic complexity: complexity.md
      - Word by word:
          - Surprisal and partial trees: word-by-word.md
          - Stimuli and corpora: stimuli.md
          - Measures: measures.md
          - Beside a language model: language-models.md
          - Minimal pairs: minimal-pairs.md
      - Python:
          - API: api.md
          - Trees: trees.md
  - Background:
      - Architecture: architecture.md
      - Performance: performance.md
      - Penn conventions: conventions.md
      - The model file: model-file.md
      - The paper's experiments: paper.md
