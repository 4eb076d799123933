"""Reading, writing, finding and rearranging the files of a checkout."""
