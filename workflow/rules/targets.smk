# Every experiment, table and figure is a target by its name: `snakemake table1`.
for target in sorted({*active(config, "experiments"), *PLAN.tables, *PLAN.figures}):

    rule:
        name:
            target
        input:
            LAYOUT.target_files(target),
