stand_in_host = print
