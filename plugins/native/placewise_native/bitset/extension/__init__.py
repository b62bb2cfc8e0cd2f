"""Propagates linear constraints, defined variables and global constraints beside the kernel.

A frame holds placement variables only, and the kernel branches on those alone. The values of the
defined variables are on a trail, which each search derives again from its root frame. So work
units, symmetries and solutions never refer to a defined variable.
"""
