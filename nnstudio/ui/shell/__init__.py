"""The window and its fixed parts: menus, transport bar, panes and verdict line."""
