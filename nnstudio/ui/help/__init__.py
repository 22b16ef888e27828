"""The Help menu: the manual, the glossary and the keys."""
