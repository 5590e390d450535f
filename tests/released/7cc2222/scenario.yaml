url: localhost:8000/login.html
intention: Sign in
actions:
  - {type: remplir, selecteur: "#user", valeur: depuis_secrets, secret_cle: username}
  - {type: remplir, selecteur: "#password", valeur: depuis_secrets, secret_cle: password}
  - {type: evaluer, script: password.value.length, attendu: 13}
