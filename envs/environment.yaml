# For `snakemake --sdm conda`, or `conda env create -f envs/environment.yaml`.
# conda-forge has no tomotopy, and these are the same builds as in requirements-dev.txt.
# It has the libraries of the extra `embeddings` too, so that it can run any config.
name: topic-kernels
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - chardet==7.7.0
      - clevercsv==0.8.5
      - click==8.5.1
      - filelock==4.7.0
      - gensim==4.4.0 ; python_full_version < '3.14'
      - huggingface-hub==2.8.0
      - jinja2==3.1.6
      - joblib==1.6.0
      - lazy-loader==0.6
      - llvmlite==0.50.0
      - markupsafe==3.0.4
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - onnxruntime==1.32.0
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pillow==13.0.0
      - platformdirs==4.16.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pygments==2.21.1
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - regex==2026.12.23
      - requests==2.34.2
      - rich==15.0.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - snakemake==9.27.2
      - stopwordsiso==0.7.1
      - threadpoolctl==3.8.0
      - tokenizers==0.23.3
      - tomotopy==0.14.0
      - typst==0.15.2
      - urllib3==2.8.1
