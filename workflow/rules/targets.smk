# Every experiment, table and figure is a target by its name: `snakemake table1`.
TAKEN = {"all", "default", *(existing.name for existing in workflow.rules)}
EXPERIMENTS = {run.experiment for run in PLAN.config.runs}
for target in sorted({*EXPERIMENTS, *PLAN.tables, *PLAN.figures} - TAKEN):

    rule:
        name:
            target
        input:
            LAYOUT.target_files(target),
