"""The price model, in numpy, scipy and LightGBM. It never imports Django.

All arithmetic is on the logarithm of the price, so that effects add and errors are relative.
"""
