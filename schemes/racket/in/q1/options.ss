(function letter)
