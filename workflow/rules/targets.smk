# Every experiment, table and figure is a target by its name: `snakemake table1`.
TAKEN = {"all", "default", *(existing.name for existing in workflow.rules)}
EXPERIMENTS = {run.experiment for run in PLAN.config.runs}
TARGET_OF = config["aliases"] | {name: name for name in (*EXPERIMENTS, *PLAN.tables, *PLAN.figures)}
for target in sorted(TARGET_OF.keys() - TAKEN):

    rule:
        name:
            target
        input:
            LAYOUT.target_files(TARGET_OF[target]),
