# Put the code from `drop7 pair` here. Workers refuse to start with the placeholder.
apiVersion: v1
kind: Secret
metadata:
  name: drop7
stringData:
  code: REPLACE-WITH-YOUR-JOIN-CODE
