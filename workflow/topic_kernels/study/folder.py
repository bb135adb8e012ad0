from topic_kernels.study.records import JOINED_RECORDS as JOINED_RECORDS
