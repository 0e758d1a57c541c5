"""Marks a function with eiplgrader: LANGUAGE SOURCE CASES."""

import json
import sys
from pathlib import Path

from eiplgrader.tester import CodeTester  # type: ignore[import-not-found]

language, source, cases = sys.argv[1:]
tester = CodeTester(Path(source).read_text(), json.loads(Path(cases).read_text()), function_name="f", language=language)
for result in tester.run_tests().test_results:
    print("PASS" if result["pass"] else "FAIL")
