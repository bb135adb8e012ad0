from topic_kernels.data.own_files import fingerprints as fingerprints
