method f 1 ... = 2 [@a | ]
