"""From a corpus to the static models of Lenci et al. (2022), section 4.1."""
