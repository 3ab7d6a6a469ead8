# The Russian of each refusal and finding, under its English.
