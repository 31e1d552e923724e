"""The three files of a small evaluation."""

import shlex
from pathlib import Path

from tests.support.project import PYTHON

SERVER_FILE = Path(__file__).with_name("design_server.py")
SERVER = f"{PYTHON} {shlex.quote(str(SERVER_FILE))}"

QUESTIONS = """- What is the surface colour?
- What is the largest radius?
- Do buttons have an underline?
"""
ANSWERS = """## Question 1

**Question:** What is the surface colour?

**Answer:** It is `#FFFFFF`:

1. In light mode
2. On paper

**Source:** tokens.md

## Question 2

**Question:** What is the largest radius?

**Answer:**
250

## Question 3

**Question:** Do buttons have an underline?

**Answer:** No
"""
KEY = r"""# Set 1: Tokens

1. ## **Colour**

ID: colour-1

Question: What is the surface colour?

Expected Answer: \#FFFFFF, which is:

1. White
2. Opaque

2. ## **Shape**

ID: shape-1

Question: What is the largest radius?

Expected Answer: 25

# Set 2: Components

3. ## **Buttons**

ID: button-1

Question: Do buttons have an underline?

Expected Answer: No
"""
FILES = {
    "EVALUATION_SET_1.md": QUESTIONS,
    "EVALUATION_SET_1_OUTPUT.md": ANSWERS,
    "EVALUATION_SET_1_ANSWER_KEY.md": KEY,
}
