"""Boards, cells and pieces."""
