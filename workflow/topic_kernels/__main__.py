from topic_kernels.cli.main import main

main()
