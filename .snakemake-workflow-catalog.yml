usage:
  mandatory-flags:
    desc: >-
      The rules call the library in workflow/topic_kernels, so run a clone, or first install the
      library with `pip install .` in one. Add `--configfile config/toy.yaml` for a run that needs
      no download.
  software-stack-deployment:
    conda: true
  report: true
