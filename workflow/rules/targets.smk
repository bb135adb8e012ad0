# Every experiment, table and figure is a target by its name: `snakemake table1`.
for target in LAYOUT.targets():

    rule:
        name:
            target
        input:
            LAYOUT.target_files(target),
