current-context: a
contexts: [{name: a, context: {cluster: c, user: u}}]
clusters:
- {name: c, cluster: {server: "https://127.0.0.1:1/", proxy-url: "socks5://127.0.0.1:2", tls-server-name: a, certificate-authority-data: ""}}
users: [{name: u, user: {token: t, tokenFile: none, client-key-data: "", client-certificate: ""}}]
