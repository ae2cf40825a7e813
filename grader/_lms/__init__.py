"""Files that come from a learning management system, or go to one."""
