"""Prints the config's JSON schema, for editors: python -m topic_kernels.study.schema"""

import json

from topic_kernels.study.schema.study import Config

# A file may hold just a part of a config, so the schema requires no key at the top.
print(json.dumps(Config.model_json_schema() | {"required": []}, indent=2))
