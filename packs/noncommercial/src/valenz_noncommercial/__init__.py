"""Model files for non-commercial use. NOTICE.md gives their data and licence."""

from pathlib import Path

CS = Path(__file__).with_name("cs.valenz")
DE = Path(__file__).with_name("de.valenz")
