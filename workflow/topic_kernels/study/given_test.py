from topic_kernels.study.config import ENDING as ENDING
