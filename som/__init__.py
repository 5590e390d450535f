"""Set-of-Mark: number the controls of a page, and find a number's element again."""
