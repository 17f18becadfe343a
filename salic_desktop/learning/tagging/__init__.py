"""The one loop: a scorer's scores become proposals, and proposals the next round."""
