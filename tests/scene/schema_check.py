"""schema_check.py SCHEMA SCENE...: prints whether each scene passes the schema, by an independent validator."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

# Editors follow YAML 1.2, in which "on" is a word and no boolean.
del yaml.SafeLoader.yaml_implicit_resolvers["o"]
schema = json.loads(Path(sys.argv[1]).read_text())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for name in sys.argv[2:]:
    # As in JSON, and so in an editor, every key is text.
    scene = json.loads(json.dumps(yaml.safe_load(Path(name).read_text())))
    print(Path(name).name, "passes" if validator.is_valid(scene) else "fails")
