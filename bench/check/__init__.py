"""`osfilter check`, beside the tools that it is measured against."""
