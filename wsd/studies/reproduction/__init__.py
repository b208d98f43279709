"""Reproducing Agirre et al. (2006): its tables and figure, with the published figures beside ours."""
