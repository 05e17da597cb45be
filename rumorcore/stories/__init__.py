"""What many threads show together: the stories that they tell, and who acts in concert."""
