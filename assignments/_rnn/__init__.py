"""What the bank's exercises on recurrent networks and language models share."""
