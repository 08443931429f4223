"""The real settings, in a folder of their own and deaf to the developer's environment."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("COUNTERSIGN_", "OPENAI_", "AZURE_OPENAI_"))]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")
os.environ["COUNTERSIGN_HOME"] = tempfile.mkdtemp(prefix="countersign-test-")
atexit.register(shutil.rmtree, os.environ["COUNTERSIGN_HOME"], ignore_errors=True)

from compliance.config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    # Rows asked for in no order come backwards, so that code which relies on their order fails here at every run.
    PRAGMAS = "; PRAGMA synchronous=OFF; PRAGMA reverse_unordered_selects=ON"
    DATABASES["default"]["OPTIONS"]["init_command"] += PRAGMAS  # noqa: F405
