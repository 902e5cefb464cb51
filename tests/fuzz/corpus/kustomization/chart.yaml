apiVersion: v2
name: shop
description: A shop
version: 1.0.0
type: application
annotations:
  osfilter/ignore: not-rendered
