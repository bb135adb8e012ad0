include: "workflow/Snakefile"


# An included file's default target is not inherited.
rule default:
    default_target: True
    input:
        rules.all.input,
