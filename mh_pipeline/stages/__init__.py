"""What runs the stages that assets/ declares: to make their calls, to write their files, or to price them."""
