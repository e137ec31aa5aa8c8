"""The methods behind the commands: they play games of their own, to value, solve and learn."""
