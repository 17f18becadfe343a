"""The mathematics. Arrays in, arrays out."""
