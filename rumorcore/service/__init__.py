"""What a user does. The app, the commands and the public calls all go through here."""
