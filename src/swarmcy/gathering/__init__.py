"""Robots that gather blocks, evolved with and without a cost on their networks (Nagar, Furman and Nitschke 2019)."""
