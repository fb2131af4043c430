# Generated from the Sprig and Flux API modules by: go test ./policies -run UpstreamTable -update-tables
specs:
  HelmRelease:
    chart:
      metadata:
        annotations: true
        labels: true
      spec:
        chart: true
        ignoreMissingValuesFiles: true
        interval: true
        reconcileStrategy: true
        sourceRef:
          apiVersion: true
          kind: true
          name: true
          namespace: true
        valuesFiles: true
        verify:
          provider: true
          secretRef:
            name: true
        version: true
    chartRef:
      apiVersion: true
      kind: true
      name: true
      namespace: true
    commonMetadata:
      annotations: true
      labels: true
    dependsOn:
      name: true
      namespace: true
      readyExpr: true
    driftDetection:
      ignore:
        paths: true
        target:
          annotationSelector: true
          group: true
          kind: true
          labelSelector: true
          name: true
          namespace: true
          version: true
      mode: true
    healthCheckExprs:
      apiVersion: true
      current: true
      failed: true
      inProgress: true
      kind: true
    install:
      crds: true
      createNamespace: true
      disableHooks: true
      disableOpenAPIValidation: true
      disableSchemaValidation: true
      disableTakeOwnership: true
      disableWait: true
      disableWaitForJobs: true
      remediation:
        ignoreTestFailures: true
        remediateLastFailure: true
        retries: true
      replace: true
      serverSideApply: true
      skipCRDs: true
      strategy:
        name: true
        retryInterval: true
      timeout: true
    interval: true
    kubeConfig:
      configMapRef:
        name: true
      secretRef:
        key: true
        name: true
    maxHistory: true
    persistentClient: true
    postRenderStrategy: true
    postRenderers:
      kustomize:
        images:
          digest: true
          name: true
          newName: true
          newTag: true
        patches:
          patch: true
          target:
            annotationSelector: true
            group: true
            kind: true
            labelSelector: true
            name: true
            namespace: true
            version: true
    releaseName: true
    rollback:
      cleanupOnFail: true
      disableHooks: true
      disableWait: true
      disableWaitForJobs: true
      force: true
      recreate: true
      serverSideApply: true
      timeout: true
    serviceAccountName: true
    storageNamespace: true
    suspend: true
    targetNamespace: true
    test:
      enable: true
      filters:
        exclude: true
        name: true
      ignoreFailures: true
      timeout: true
    timeout: true
    uninstall:
      deletionPropagation: true
      disableHooks: true
      disableWait: true
      keepHistory: true
      timeout: true
    upgrade:
      chartNameChangeStrategy: true
      cleanupOnFail: true
      crds: true
      disableHooks: true
      disableOpenAPIValidation: true
      disableSchemaValidation: true
      disableTakeOwnership: true
      disableWait: true
      disableWaitForJobs: true
      force: true
      preserveValues: true
      remediation:
        ignoreTestFailures: true
        remediateLastFailure: true
        retries: true
        strategy: true
      serverSideApply: true
      strategy:
        name: true
        retryInterval: true
      timeout: true
    values: true
    valuesFrom:
      kind: true
      literal: true
      name: true
      optional: true
      targetPath: true
      valuesKey: true
    waitStrategy:
      name: true
  Kustomization:
    buildMetadata: true
    commonMetadata:
      annotations: true
      labels: true
    components: true
    decryption:
      provider: true
      secretRef:
        name: true
      serviceAccountName: true
    deletionPolicy: true
    dependsOn:
      name: true
      namespace: true
      readyExpr: true
    force: true
    healthCheckExprs:
      apiVersion: true
      current: true
      failed: true
      inProgress: true
      kind: true
    healthChecks:
      apiVersion: true
      kind: true
      name: true
      namespace: true
    ignore:
      paths: true
      target:
        annotationSelector: true
        group: true
        kind: true
        labelSelector: true
        name: true
        namespace: true
        version: true
    ignoreMissingComponents: true
    images:
      digest: true
      name: true
      newName: true
      newTag: true
    interval: true
    kubeConfig:
      configMapRef:
        name: true
      secretRef:
        key: true
        name: true
    namePrefix: true
    nameSuffix: true
    patches:
      patch: true
      target:
        annotationSelector: true
        group: true
        kind: true
        labelSelector: true
        name: true
        namespace: true
        version: true
    path: true
    postBuild:
      substitute: true
      substituteFrom:
        kind: true
        name: true
        optional: true
      substituteStrategy: true
    prune: true
    retryInterval: true
    serviceAccountName: true
    sourceRef:
      apiVersion: true
      kind: true
      name: true
      namespace: true
    suspend: true
    targetNamespace: true
    timeout: true
    wait: true
sprig:
- abbrev
- abbrevboth
- add
- add1
- add1f
- addf
- adler32sum
- ago
- all
- any
- append
- atoi
- b32dec
- b32enc
- b64dec
- b64enc
- base
- bcrypt
- biggest
- buildCustomCert
- camelcase
- cat
- ceil
- chunk
- clean
- coalesce
- compact
- concat
- contains
- date
- dateInZone
- dateModify
- date_in_zone
- date_modify
- decryptAES
- deepCopy
- deepEqual
- default
- derivePassword
- dict
- dig
- dir
- div
- divf
- duration
- durationRound
- empty
- encryptAES
- ext
- fail
- first
- float64
- floor
- fromJson
- genCA
- genCAWithKey
- genPrivateKey
- genSelfSignedCert
- genSelfSignedCertWithKey
- genSignedCert
- genSignedCertWithKey
- get
- has
- hasKey
- hasPrefix
- hasSuffix
- hello
- htmlDate
- htmlDateInZone
- htpasswd
- indent
- initial
- initials
- int
- int64
- isAbs
- join
- kebabcase
- keys
- kindIs
- kindOf
- last
- list
- lower
- max
- maxf
- merge
- mergeOverwrite
- min
- minf
- mod
- mul
- mulf
- mustAppend
- mustChunk
- mustCompact
- mustDateModify
- mustDeepCopy
- mustFirst
- mustFromJson
- mustHas
- mustInitial
- mustLast
- mustMerge
- mustMergeOverwrite
- mustPrepend
- mustPush
- mustRegexFind
- mustRegexFindAll
- mustRegexMatch
- mustRegexReplaceAll
- mustRegexReplaceAllLiteral
- mustRegexSplit
- mustRest
- mustReverse
- mustSlice
- mustToDate
- mustToJson
- mustToPrettyJson
- mustToRawJson
- mustUniq
- mustWithout
- must_date_modify
- nindent
- nospace
- now
- omit
- osBase
- osClean
- osDir
- osExt
- osIsAbs
- pick
- pluck
- plural
- prepend
- push
- quote
- randAlpha
- randAlphaNum
- randAscii
- randBytes
- randInt
- randNumeric
- regexFind
- regexFindAll
- regexMatch
- regexQuoteMeta
- regexReplaceAll
- regexReplaceAllLiteral
- regexSplit
- repeat
- replace
- rest
- reverse
- round
- semver
- semverCompare
- seq
- set
- sha1sum
- sha256sum
- sha512sum
- shuffle
- slice
- snakecase
- sortAlpha
- split
- splitList
- splitn
- squote
- sub
- subf
- substr
- swapcase
- ternary
- title
- toDate
- toDecimal
- toJson
- toPrettyJson
- toRawJson
- toString
- toStrings
- trim
- trimAll
- trimPrefix
- trimSuffix
- trimall
- trunc
- tuple
- typeIs
- typeIsLike
- typeOf
- uniq
- unixEpoch
- unset
- until
- untilStep
- untitle
- upper
- urlJoin
- urlParse
- uuidv4
- values
- without
- wrap
- wrapWith
