"""The places where people talk to Sodan: their messages in, its events out as posts."""
